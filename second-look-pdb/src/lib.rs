//! Reads portable PDBs in files, assemblies and NuGet packages.
