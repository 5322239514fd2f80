"""The pages that show the results, and the server that lets people correct them."""
