"""Text, numbers, quantities and money: the values that everything else is made of."""
