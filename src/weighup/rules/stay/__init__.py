"""What a hotel stay costs in all, and which quote is cheapest."""
