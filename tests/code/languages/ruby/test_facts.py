import pytest

from openlore_gov.code.facts import expressions as x
from tests.code.edges import assert_edges, assert_survives_damage, evaluator_of, nodes

SHOP = """
    module Shop
      module Taxed
        def self.included(base) = base.extend(Rates)
        def tax; end
      end
      module Rates; def rate; end; end
      class Item
        include Taxed
        def price; end
        def price=(value); end
      end
      class Cart
        attr_reader :items
        def initialize
          @items = [Item.new]  # => instantiates:Shop.Item
        end
        def total; end
        class << self
          def total; end
          def open
            yield new  # => Shop.Cart.initialize
          end
        end
      end
    end
    """


def using(code):
    return {"lib/shop.rb": SHOP, "app.rb": code}


CASES = {
    "an unknown receiver": using("def f(item) = item.price + Other::Item.new.price + price"),
    "a class method": using("Shop::Cart.total  # => Shop.Cart.total#2\nShop::Item.price"),
    "a yielded instance": using("Shop::Cart.open { |c| c.total }  # => Shop.Cart.open, Shop.Cart.total"),
    "attributes and arrays": using("Shop::Cart.new.items.each { |i| i.price = i.tax }  # => Shop.Cart.initialize, Shop.Item.price=, Shop.Taxed.tax"),
    "a mixin's class methods": using("Shop::Item.rate  # => Shop.Rates.rate\nShop::Item.new.rate"),
    "a reopened class": using("module Shop\nclass Item\ndef f = price  # => Shop.Item.price\nend\nend"),
    "a variable hides a method": using("class Shop::Item\ndef f(tax)\nprice = tax\nprice\nend\nend"),
    "a compact name": using("class Shop::Till\ndef f = Item.new.price\nend\nShop::Till.new.f  # => Shop.Till.f"),
    "super": using("""class Big < Shop::Cart
        def total = super + 1  # => Shop.Cart.total
        def self.total() = super()  # => Shop.Cart.total#2
        end"""),
    "an outer module's method": using("module A\ndef f; end\nclass B\ndef g = f\nend\nend"),
    "a memoised value": using("""class A
        def item = @item ||= Shop::Item.new
        def f = item.price  # => A.item, Shop.Item.price
        end"""),
    "module functions and aliases": using("""module A
        extend self
        def f; end
        alias g f
        end
        A.g  # => A.f"""),
    "a nested mixin": using("class A\nmodule B; def f; end; end\ninclude B\ndef g = f  # => A.B.f\nend"),
    "a struct": using("A = Struct.new(:a) do\ndef f; end\nend\nA.new.f  # => A.f"),
    "another self": using("class A\ndef f; end\ndef g(b) = b.instance_eval { f }\nend"),
}  # fmt: skip


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_symbols_keywords_and_blocks_are_arguments():
    [call] = evaluator_of({"a.rb": "resources :a, to: 'b' do\nend"}).program.file("a.rb").calls
    assert call.callee == "resources"
    assert [each[0] for each in call.arguments] == [x.TEXT, x.KEYWORD, x.DEFINITION]


def test_requires_are_located():
    files = {"lib/a.rb": "", "bin/b.rb": "", "bin/c.rb": "require 'a'\nrequire_relative 'b'"}
    program = evaluator_of(files).program
    file = program.file("bin/c.rb")
    found = [file.language.locate(each.written, file.path, program.layout) for each in file.imports]
    assert found == ["lib/a.rb", "bin/b.rb"]


def test_complexity_counts_decision_points():
    assert nodes("a.rb", "def f(a)\n  a.each { b if a && a }\nrescue\nend") == {"f": 4}


def test_damaged_source_is_read():
    assert_survives_damage({"a.rb": SHOP})


def test_rspec_defines_its_subjects():
    spec = """
    RSpec.describe Cart do
      let(:cart) { described_class.new }
      before { @cart = Cart.new }
      it { cart.a }  # => Cart.a
      it { subject.b }  # => Cart.b
      context("so") { it { @cart.c } }  # => Cart.c
    end
    """
    assert_edges(
        {"cart.rb": "class Cart\ndef a; end\ndef b; end\ndef c; end\nend", "cart_spec.rb": spec}
    )
