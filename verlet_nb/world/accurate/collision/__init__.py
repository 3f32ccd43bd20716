"""Which shapes may meet (broad phase), where they touch (narrow phase), and when they first do."""
