"""Reading Parquet so that a small file cannot unpack to more than a limit."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def open_coded(source: Any) -> pq.ParquetFile:
    """A file whose text is read as codes, however often a long value repeats."""
    details = pq.read_metadata(source)
    columns = map(details.schema.column, range(details.num_columns))
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    return pq.ParquetFile(source, metadata=details, read_dictionary=texts)


def page_bytes(file: pq.ParquetFile) -> list[int]:
    """The size of each row group once it is decompressed."""
    return [file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups)]


def text_bytes(column: pa.Array) -> int:
    """The size of coded text once it is written out in every row."""
    if not pa.types.is_dictionary(column.type):
        return 0
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0


def _offset(minutes: int) -> str:
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def zoned_text(column: pa.Array) -> pa.Array:
    """Times like 2025-03-03 12:00:00+01:00. Arrow's own cast needs a list of zones that Windows may lack."""
    times = column.to_pandas()
    local = times.dt.tz_localize(None)
    codes, minutes = ((local - times.dt.tz_convert(None)).dt.total_seconds().fillna(0) // 60).factorize()
    offsets = pa.array([_offset(int(each)) for each in minutes], pa.string())
    return pc.binary_join_element_wise(pa.array(local).cast(pa.string()), offsets.take(codes), "")
