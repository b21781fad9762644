// Prints what go/types binds each name in a Go module to. See README.md.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

type reference struct {
	place
	Name string  `json:"name"`
	Call bool    `json:"call"`
	To   []place `json:"to"`
}

// module imports its own packages and the standard library from source, and nothing else.
type module struct {
	name     string
	fileSet  *token.FileSet
	standard types.Importer
	packages map[string]*types.Package
}

func (m *module) Import(path string) (*types.Package, error) {
	if rest, inside := strings.CutPrefix(path+"/", m.name+"/"); inside {
		if m.packages[path] == nil {
			found, _ := build.ImportDir(filepath.Clean(rest), 0)
			m.packages[path], _, _ = m.check(found.Dir, found.GoFiles)
		}
		return m.packages[path], nil
	}
	if host, _, _ := strings.Cut(path, "/"); strings.Contains(host, ".") {
		return nil, fs.ErrNotExist
	}
	return m.standard.Import(path)
}

func (m *module) check(dir string, names []string) (*types.Package, []*ast.File, *types.Info) {
	var files []*ast.File
	for _, name := range names {
		files = append(files, must(parser.ParseFile(m.fileSet, filepath.Join(dir, name), nil, 0)))
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: m, Error: func(error) {}}
	checked, _ := config.Check(filepath.Join(m.name, dir), m.fileSet, files, info)
	return checked, files, info
}

func (m *module) judge(dir string, names []string) {
	_, files, info := m.check(dir, names)
	callees := map[*ast.Ident]bool{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				callees[lastName(call.Fun)] = true
			}
			name, _ := node.(*ast.Ident)
			object := info.Uses[name]
			if _, isPackage := object.(*types.PkgName); object == nil || isPackage {
				continue
			}
			to := []place{}
			if at := m.fileSet.Position(object.Pos()); at.IsValid() && filepath.IsLocal(at.Filename) {
				to = append(to, place{at.Filename, at.Line})
			}
			at := m.fileSet.Position(name.Pos())
			os.Stdout.Write(append(must(json.Marshal(reference{place{at.Filename, at.Line}, name.Name, callees[name], to})), '\n'))
		}
	}
}

func lastName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return lastName(callee.X)
	case *ast.IndexListExpr:
		return lastName(callee.X)
	}
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if err := os.Chdir(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	build.Default.CgoEnabled = false
	name := regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(must(os.ReadFile("go.mod")))[1]
	fileSet := token.NewFileSet()
	m := &module{string(name), fileSet, importer.ForCompiler(fileSet, "source", nil), map[string]*types.Package{}}
	filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if must(entry, err).IsDir() {
			found, _ := build.ImportDir(dir, 0)
			m.judge(dir, slices.Concat(found.GoFiles, found.TestGoFiles))
			m.judge(dir, found.XTestGoFiles)
		}
		return nil
	})
}
