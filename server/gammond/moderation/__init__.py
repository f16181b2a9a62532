"""What the staff can do, and how players call on them."""
