"""The three phases. Only this package passes their values to and from the store.

requests --scan--> observations --identify--> snapshot --publish--> collection and files
"""
