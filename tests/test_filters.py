import pytest

SHOP = """id,name,price,stock,weight
a,Kettle,$20,4,900 g
b,Toaster,$30,0,2 kg steel
"""


@pytest.fixture(autouse=True)
def stocked(shop):
    shop.load(SHOP, "--currency", "USD")


def test_an_empty_value_matches_nothing(shop):
    assert shop.ids("", "--where", "weight ~ ''") == []


@pytest.mark.parametrize("condition", ["stock = ''", "weight != heavy"])
def test_a_refusal_quotes_the_condition_as_typed(shop, condition):
    assert condition.removesuffix("''") in shop.refusal("search", "--where", condition)
