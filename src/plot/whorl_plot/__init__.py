"""Pictures of what Whorl writes."""
