"""Reading and editing what code must agree with: specs, links, acknowledgements, ADRs, rules."""
