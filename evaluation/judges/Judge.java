import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/** Prints what javac binds each name in a folder of Java to. See README.md. */
public class Judge {
    static Path root;
    static Trees trees;
    static final Map<Element, String> declarations = new HashMap<>();

    public static void main(String[] args) throws Exception {
        root = Path.of(args[0]).toRealPath();
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null);
        var sources = Files.walk(root).filter(path -> path.toString().endsWith(".java")).sorted().toList();
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-XDignore.symbol.file");
        var task = (JavacTask) compiler.getTask(null, files, error -> {}, options, null, files.getJavaFileObjectsFromPaths(sources));
        trees = Trees.instance(task);
        var units = task.parse();
        task.analyze();
        var paths = new ArrayList<TreePath>();
        for (var unit : units) {
            new TreePathScanner<Void, Void>() {
                @Override
                public Void scan(Tree tree, Void unused) {
                    if (tree != null) paths.add(new TreePath(getCurrentPath(), tree));
                    return super.scan(tree, unused);
                }
            }.scan(new TreePath(unit), null);
        }
        for (var path : paths) declare(path);
        // `int a, b` shares one type between two declarations.
        var seen = new HashSet<Tree>();
        for (var path : paths) if (seen.add(path.getLeaf())) judge(path, task);
    }

    static long start(TreePath path, Tree tree) {
        return trees.getSourcePositions().getStartPosition(path.getCompilationUnit(), tree);
    }

    static long end(TreePath path, Tree tree) {
        return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), tree);
    }

    static String place(TreePath path, long offset) {
        var unit = path.getCompilationUnit();
        return "\"path\":\"%s\",\"line\":%d".formatted(root.relativize(Path.of(unit.getSourceFile().toUri())), unit.getLineMap().getLineNumber(offset));
    }

    static void declare(TreePath path) throws Exception {
        var tree = path.getLeaf();
        Tree before;
        if (tree instanceof ClassTree type) before = type.getModifiers();
        else if (tree instanceof MethodTree method) before = method.getReturnType() == null ? method.getModifiers() : method.getReturnType();
        else if (tree instanceof VariableTree variable) before = variable.getModifiers();
        else if (tree instanceof TypeParameterTree) before = null;
        else return;
        var element = trees.getElement(path);
        if (element == null || end(path, tree) < 0) return;
        var name = (element.getKind() == ElementKind.CONSTRUCTOR ? element.getEnclosingElement() : element).getSimpleName().toString();
        var word = Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])").matcher(path.getCompilationUnit().getSourceFile().getCharContent(true));
        if (word.find((int) Math.max(start(path, tree), end(path, before)))) declarations.put(element, place(path, word.start()));
    }

    static void judge(TreePath path, JavacTask task) {
        var tree = path.getLeaf();
        Name name;
        if (tree instanceof IdentifierTree identifier) name = identifier.getName();
        else if (tree instanceof MemberSelectTree member) name = member.getIdentifier();
        else if (tree instanceof MemberReferenceTree member) name = member.getName();
        else return;
        if (end(path, tree) < 0 || Set.of("this", "super", "class", "<init>", "*").contains(name.toString())) return;
        var bound = new ArrayList<Element>();
        var outer = path.getParentPath();
        if (outer.getLeaf() instanceof ImportTree imported && imported.isStatic()) {
            if (trees.getElement(new TreePath(path, ((MemberSelectTree) tree).getExpression())) instanceof TypeElement owner) {
                task.getElements().getAllMembers(owner).stream().filter(member -> member.getSimpleName().equals(name)).forEach(bound::add);
            }
        } else {
            bound.add(trees.getElement(path));
        }
        bound.removeIf(element -> element == null || element.getKind() == ElementKind.PACKAGE || element instanceof TypeElement && element.asType().getKind() == TypeKind.ERROR);
        if (bound.isEmpty()) return;
        var callee = tree;
        if (outer.getLeaf() instanceof ParameterizedTypeTree generic && generic.getType() == tree) {
            callee = generic;
            outer = outer.getParentPath();
        }
        var call = outer.getLeaf() instanceof MethodInvocationTree invocation && invocation.getMethodSelect() == callee;
        if (outer.getLeaf() instanceof NewClassTree creation && creation.getIdentifier() == callee) {
            call = true;
            bound.add(creation.getClassBody() == null ? trees.getElement(outer) : superConstructor(outer));
        }
        var to = bound.stream().map(declarations::get).filter(Objects::nonNull).distinct().map(place -> "{" + place + "}").collect(Collectors.joining(","));
        System.out.println("{%s,\"name\":\"%s\",\"call\":%b,\"to\":[%s]}".formatted(place(path, end(path, tree) - 1), name, call, to));
    }

    /** The constructor that the one javac wrote for an anonymous class passes its arguments to. */
    static Element superConstructor(TreePath creation) {
        for (var member : ((NewClassTree) creation.getLeaf()).getClassBody().getMembers()) {
            if (member instanceof MethodTree method && method.getReturnType() == null
                    && method.getBody().getStatements().get(0) instanceof ExpressionStatementTree first) {
                return trees.getElement(new TreePath(creation, first.getExpression()));
            }
        }
        return null;
    }
}
