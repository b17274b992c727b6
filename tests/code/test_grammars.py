import json
import sys

from openlore_gov.code import grammars


def test_a_grammar_does_not_take_the_place_of_a_module_of_its_name():
    assert grammars.parse("json", b"[1]").type == "document"
    assert sys.modules["json"] is json
