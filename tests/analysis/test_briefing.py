CODE = """\
    class Store:
        def save_invoice(self): ...


    class Disk(Store):
        def __init__(self, invoice_folder):
            self.invoice_folder = invoice_folder

        def save_invoice(self):
            return self.invoice_folder


    def checkout(store: Store):
        store.save_invoice()
    """
TEST = """\
    from shop.store import Disk, checkout

    def test_it():
        checkout(Disk("a"))
        Disk("a").save_invoice()
    """


def test_what_fits_the_task_comes_first_and_an_override_is_reached_through_its_base(repo):
    matter = "---\nfiles: [shop/**]\n---\n"
    adrs = {"adr/0001-a.md": f"{matter}# Use tabs\n", "adr/0002-b.md": f"{matter}# Keep invoices\n"}
    repo.write({"shop/store.py": CODE, "tests/test_store.py": TEST, **adrs}).commit()
    found = repo.json("openlore orient save an invoice in a folder")
    assert [x["title"] for x in found["adrs"]] == ["Keep invoices", "Use tabs"]
    assert "__init__" not in [x["name"] for x in found["insertionPoints"]]
    assert found["callPaths"][0]["fromEntry"] == "api → checkout → Disk.save_invoice"


def test_a_long_way_in_is_cut_and_a_stray_word_brings_no_adr(repo):
    steps = "".join(f"func s{n}() {{ s{n + 1}() }}\n" for n in range(7))
    code = f"package main\nfunc main() {{ s0() }}\n{steps}"
    code += "func s7() { refund() }\nfunc refund() {}\n"
    adrs = {"adr/0001-a.md": "# Use tabs\nIt is late.\n", "adr/0002-b.md": "# Refund by card\n"}
    repo.write({"main.go": code, **adrs})
    told = repo.sh("openlore orient refund a late card payment")
    assert "reached by main → s0 → (5 more) → s6 → s7 → refund\n" in told
    assert told.endswith("Specs and ADRs with these words:\n  ADR-0002: Refund by card\n")
    assert "ADR-" not in repo.sh("openlore orient cancel a late parcel delivery")
    assert "ADR-0002" in repo.sh("openlore orient cancel a card delivery")


def test_a_file_is_led_by_a_function_that_does_work(repo):
    code = "class Mesh:\n    def __del__(self): ...\n    def joins(self, a, b): return a + b\n"
    repo.write({"nav.py": code + "    def parts(self): ...\n"})
    first = [repo.json(f"openlore orient {x}")["relevantFunctions"][0] for x in ("mesh", "__del__")]
    assert [x["name"] == "__del__" for x in first] == [False, True]
