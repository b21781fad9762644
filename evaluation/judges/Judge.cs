// Prints what Roslyn binds each name in a folder of C# to. See README.md.
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = Path.GetFullPath(args[0]);
var options = new CSharpParseOptions(LanguageVersion.Preview, DocumentationMode.None);
var trees = Directory.GetFiles(root, "*.cs", SearchOption.AllDirectories).Order()
    .Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, Path.GetRelativePath(root, file))).ToList();
// The SDK's reference assemblies, which include ASP.NET's and so Microsoft.Extensions.
var packs = Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location)!, "../../../packs");
var libraries = Directory.GetFiles(packs, "*.dll", SearchOption.AllDirectories)
    .Where(file => Directory.GetParent(file)!.Parent!.Name == "ref").Select(file => MetadataReference.CreateFromFile(file));
var compilation = CSharpCompilation.Create("Judged", trees, libraries, new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var name in tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>())
    {
        var symbol = model.GetSymbolInfo(name).Symbol;
        if (name.IsVar || symbol is null or INamespaceSymbol or IErrorTypeSymbol or IDiscardSymbol or IParameterSymbol { IsImplicitlyDeclared: true }
            or IMethodSymbol { MethodKind: MethodKind.DelegateInvoke }) continue;
        if (name.Parent is NameEqualsSyntax { Parent: not AttributeArgumentSyntax } or NameColonSyntax { Parent.Parent: TupleExpressionSyntax }) continue;
        SyntaxNode callee = name.Parent switch
        {
            MemberAccessExpressionSyntax member when member.Name == name => member,
            QualifiedNameSyntax qualified when qualified.Right == name => qualified,
            MemberBindingExpressionSyntax binding => binding,
            _ => name,
        };
        List<ISymbol> bound = [symbol];
        if (callee.Parent is ObjectCreationExpressionSyntax creation && model.GetSymbolInfo(creation).Symbol is { } constructor) bound.Add(constructor);
        if (symbol is IMethodSymbol { MethodKind: MethodKind.Constructor }) bound.Add(symbol.ContainingType);
        if (symbol is IMethodSymbol { PartialImplementationPart: { } body }) bound.Add(body);
        var to = bound.SelectMany(each => each.OriginalDefinition.Locations).Where(at => at.IsInSource)
            .Select(at => new { path = at.SourceTree!.FilePath, line = Line(at) }).Distinct();
        var call = callee.Parent is InvocationExpressionSyntax or ObjectCreationExpressionSyntax;
        Console.WriteLine(JsonSerializer.Serialize(new { path = tree.FilePath, line = Line(name.GetLocation()), name = name.Identifier.ValueText, call, to }));
    }
}

static int Line(Location at) => at.GetLineSpan().StartLinePosition.Line + 1;
