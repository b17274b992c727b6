from openlore_gov.cli import main

main()
