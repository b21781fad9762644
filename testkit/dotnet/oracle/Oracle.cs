// Writes what System.Reflection.Metadata reads in a PDB, assembly or package, into FILE.json beside it.
using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;
using System.Text.Json.Nodes;

var sourceLink = new Guid("CC110556-A091-4D38-9FEC-25AB9A351A6A");
var embeddedSource = new Guid("0E8A571B-6926-466E-B4AD-8AB04611F5FE");

foreach (var path in args)
{
    var (pdbs, assemblies) = (new JsonArray(), new JsonArray());
    foreach (var (entry, bytes) in Files(path))
    {
        if (bytes[0] != 'M')
        {
            pdbs.Add(Pdb(entry, false, MetadataReaderProvider.FromPortablePdbStream(new MemoryStream(bytes))));
            continue;
        }
        var image = new PEReader(new MemoryStream(bytes));
        var assembly = new JsonObject { ["entry"] = entry, ["pdbId"] = null, ["pdbChecksum"] = null };
        foreach (var debug in image.ReadDebugDirectory())
        {
            if (debug.IsPortableCodeView)
                assembly["pdbId"] = $"{image.ReadCodeViewDebugDirectoryData(debug).Guid:N}{debug.Stamp:x8}";
            if (debug.Type == DebugDirectoryEntryType.PdbChecksum)
                assembly["pdbChecksum"] = Hex(image.ReadPdbChecksumDebugDirectoryData(debug).Checksum.ToArray());
            if (debug.Type == DebugDirectoryEntryType.EmbeddedPortablePdb)
                pdbs.Add(Pdb(entry, true, image.ReadEmbeddedPortablePdbDebugDirectoryData(debug)));
        }
        assemblies.Add(assembly);
    }
    File.WriteAllText(path + ".json", new JsonObject { ["pdbs"] = pdbs, ["assemblies"] = assemblies }.ToJsonString());
}

IEnumerable<(string, byte[])> Files(string path)
{
    if (!path.EndsWith("nupkg")) return [(null, File.ReadAllBytes(path))];
    var entries = ZipFile.OpenRead(path).Entries.Where(entry => entry.Name.EndsWith(".dll") || entry.Name.EndsWith(".pdb"));
    return entries.Select(entry => (entry.FullName, All(entry.Open())));
}

JsonObject Pdb(string entry, bool embedded, MetadataReaderProvider provider)
{
    var reader = provider.GetMetadataReader();
    byte[] Custom(EntityHandle parent, Guid kind) => reader.GetCustomDebugInformation(parent)
        .Select(reader.GetCustomDebugInformation)
        .Where(custom => reader.GetGuid(custom.Kind) == kind)
        .Select(custom => reader.GetBlobBytes(custom.Value))
        .FirstOrDefault();

    var documents = new JsonArray();
    foreach (var handle in reader.Documents)
    {
        var document = reader.GetDocument(handle);
        var source = Custom(handle, embeddedSource);
        if (source != null)
        {
            var rest = new MemoryStream(source, 4, source.Length - 4);
            source = All(BitConverter.ToInt32(source) == 0 ? rest : new DeflateStream(rest, CompressionMode.Decompress));
        }
        documents.Add(new JsonObject
        {
            ["name"] = reader.GetString(document.Name),
            ["hashAlgorithm"] = reader.GetGuid(document.HashAlgorithm).ToString(),
            ["hash"] = Hex(reader.GetBlobBytes(document.Hash)),
            ["source"] = source == null ? null : Hex(SHA256.HashData(source)),
        });
    }
    var id = new BlobContentId(reader.DebugMetadataHeader.Id);
    var map = Custom(EntityHandle.ModuleDefinition, sourceLink);
    return new JsonObject
    {
        ["entry"] = entry,
        ["embedded"] = embedded,
        ["id"] = $"{id.Guid:N}{id.Stamp:x8}",
        ["documents"] = documents,
        ["sourceLink"] = map == null ? null : JsonNode.Parse(map)["documents"].DeepClone(),
    };
}

static string Hex(byte[] bytes) => Convert.ToHexStringLower(bytes);

static byte[] All(Stream stream)
{
    var bytes = new MemoryStream();
    stream.CopyTo(bytes);
    return bytes.ToArray();
}
