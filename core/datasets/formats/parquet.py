"""Parquet: a column a pixel, or one column of pixel lists or of encoded images."""

import io

import numpy as np
import pyarrow as pa
from pyarrow import compute, parquet

from ...errors import InputError
from ..limits import require_unpacked, require_values
from . import pictures
from .content import Found
from .delimited import as_table


def read(data: bytes) -> Found:
    file = parquet.ParquetFile(io.BytesIO(data))
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    require_unpacked(sum(group.total_byte_size for group in groups))
    require_values(
        sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    )
    table = file.read().flatten()
    packed = [
        field
        for field in table.schema
        if pa.types.is_nested(field.type) or "binary" in str(field.type)
    ]
    if not packed:
        frame = table.to_pandas(ignore_metadata=True)
        return {"": as_table(frame, np.arange(1, len(frame) + 1), table.column_names)}

    name, column = packed[0].name, table[packed[0].name]
    if pa.types.is_nested(column.type):
        if len(compute.unique(compute.list_value_length(column))) > 1:
            raise InputError(
                f"The lists in column {name} differ in length. Give every image the same size."
            )
        images = compute.list_flatten(column, recursive=True).to_numpy().reshape(len(table), -1)
    else:
        images = pictures.stack(
            {f"row {at}": content for at, content in enumerate(column.to_pylist(), 1)}
        )
    others = {
        other: table[other].to_numpy() for other in table.column_names if not other.startswith(name)
    }
    return {name: images, **others}
