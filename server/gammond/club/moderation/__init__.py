"""What staff can do. Importing a module enters its orders in the table."""

from gammond.club.moderation import house, oversight, people, results, sanctions
from gammond.club.moderation.orders import ORDERS

__all__ = ["ORDERS", "house", "oversight", "people", "results", "sanctions"]
