"""PDF, office documents and pictures."""
