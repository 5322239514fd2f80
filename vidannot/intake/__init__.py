"""Phase one for a batch: from the config to scans in the store, whatever single files do."""
