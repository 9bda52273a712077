"""The networks: embedding, one file for each channel, fusion, CRF and linker."""
