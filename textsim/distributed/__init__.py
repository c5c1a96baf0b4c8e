"""The same searches on Dask."""
