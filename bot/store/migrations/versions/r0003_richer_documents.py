"""No table changes. The stored documents gain fields that release 2.0.0 cannot read.

The new number has that release refuse the database whole, and has the upgrade leave a copy to go back to.
"""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    """Every new field has a default, so the stored documents stay as they are."""
