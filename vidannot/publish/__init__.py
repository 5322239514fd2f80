"""Phase three: write the results. Everything written here can be made again."""
