"""One file a method, and the catalog that describes them."""
