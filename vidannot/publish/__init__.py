"""Phase three: from one snapshot to the result files. All that it writes can be made again."""
