"""The first tables."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Text, UniqueConstraint, text

revision = "0001"
down_revision = None


def _campaign(*, primary_key: bool) -> Column[int]:
    parent = ForeignKey("campaigns.id", ondelete="CASCADE")
    return Column("campaign_id", BigInteger, parent, primary_key=primary_key, nullable=False)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "campaigns",
        _key("id", BigInteger),
        *_required(BigInteger, "guild_id"),
        *_required(Text, "name_key", "name", "data"),
        UniqueConstraint("guild_id", "name_key", name="campaign_names"),
    )
    op.create_table("bindings", _key("channel_id", BigInteger), _campaign(primary_key=False))
    op.create_index("ix_bindings_campaign_id", "bindings", ["campaign_id"])
    op.create_table("members", _campaign(primary_key=True), _key("user_id", BigInteger), *_required(Text, "name"))
    op.create_index("ix_members_user_id", "members", ["user_id"])
    for table, names in (("characters", "character_names"), ("lore", "lore_names")):
        op.create_table(
            table,
            _campaign(primary_key=True),
            _key("id", Text),
            *_required(Text, "name_key", "data"),
            UniqueConstraint("campaign_id", "name_key", name=names),
        )
    op.create_table(
        "prompts",
        _key("key", Text),
        _campaign(primary_key=False),
        *_required(Text, "kind"),
        *_required(BigInteger, "seq"),
        *_required(Text, "data"),
    )
    op.create_index("prompts_by_kind", "prompts", ["campaign_id", "kind", "seq"])
    op.create_table(
        "journal",
        _campaign(primary_key=True),
        _key("seq", BigInteger),
        Column("interaction_id", BigInteger, unique=True),
        *_required(BigInteger, "at"),
        Column("user_id", BigInteger),
        *_required(Text, "kind", "audience"),
        *_required(Boolean, "shared", "undoable", "undone"),
        *_required(Text, "data"),
    )
    undoable = text("undoable")
    op.create_index(
        "journal_undoable", "journal", ["campaign_id", "seq"], sqlite_where=undoable, postgresql_where=undoable
    )
    op.create_table(
        "subjects",
        _campaign(primary_key=True),
        _key("character_id", Text),
        _key("seq", BigInteger),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "posts", _campaign(primary_key=True), _key("name", Text), *_required(BigInteger, "channel_id", "message_id")
    )
    op.create_table("macros", _key("user_id", BigInteger), _key("name_key", Text), *_required(Text, "name", "what"))
    op.create_table("facts", _key("name", Text), *_required(Text, "value"))
