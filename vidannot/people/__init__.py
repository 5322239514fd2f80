"""The user's word on who is who: edits, `people.yaml`, and how it constrains the clusters."""
