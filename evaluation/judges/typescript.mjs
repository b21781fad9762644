// Prints what the TypeScript compiler binds each name in a folder to. See README.md.
import path from "node:path";
import ts from "typescript";

const root = path.resolve(process.argv[2]);
const files = new Set(ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts"], ["**/node_modules"]));
const program = ts.createProgram([...files], {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
});
const checker = program.getTypeChecker();

const place = (node) => {
  const file = node.getSourceFile();
  const line = ts.isSourceFile(node) ? 1 : file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return { path: path.relative(root, file.fileName), line };
};

function symbolOf(name) {
  const parent = name.parent;
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === name) return checker.getShorthandAssignmentValueSymbol(parent);
  const imported = ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent);
  const declares = imported ? parent.propertyName && parent.name === name : parent.name === name && !ts.isPropertyAccessExpression(parent) && !ts.isImportClause(parent);
  const intrinsicTag = parent.tagName === name && /^[a-z]/.test(name.text);
  return declares || intrinsicTag ? undefined : checker.getSymbolAtLocation(name);
}

function judge(name) {
  let symbol = symbolOf(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  // A key that only an index signature allows has no declaration of its own.
  const declarations = symbol?.declarations?.filter((d) => !ts.isIndexSignatureDeclaration(d));
  if (!declarations?.length) return;
  const callee = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  const call = (ts.isCallExpression(callee.parent) || ts.isNewExpression(callee.parent)) && callee.parent.expression === callee;
  const tokens = declarations.map((d) => ts.getNameOfDeclaration(d) ?? d);
  if (call && ts.isNewExpression(callee.parent)) {
    const constructor = checker.getResolvedSignature(callee.parent)?.declaration;
    if (constructor && ts.isConstructorDeclaration(constructor)) tokens.push(constructor);
  }
  const to = tokens.filter((token) => files.has(token.getSourceFile().fileName)).map(place);
  console.log(JSON.stringify({ ...place(name), name: name.text, call, to }));
}

function visit(node) {
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) judge(node);
  ts.forEachChild(node, visit);
}

for (const file of files) visit(program.getSourceFile(file));
