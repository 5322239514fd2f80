"""Patient downloads over HTTP, for the models and for links."""
