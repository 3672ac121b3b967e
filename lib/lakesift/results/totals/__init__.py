"""What a scan works out from all rows of `documents` once it has read its files."""
