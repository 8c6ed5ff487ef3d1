"""The types of the ids and counts that stored documents hold."""

from typing import Annotated

from pydantic import Field, StringConstraints

# The length is not in the pattern, where 24 copies of Unicode's letters would compile to 2 MB.
Key = Annotated[str, StringConstraints(max_length=24, pattern=r"^[\w-]+$")]
Count = Annotated[int, Field(ge=0, lt=2**53)]
