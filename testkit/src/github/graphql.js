// Checks GraphQL against GitHub's published schema. Each line of stdin is a request's body, and gets one
// line back. With `data`, the operation is also run over it, which keeps only the fields asked for.

const modules = `${process.argv[2]}/node_modules`;
const graphql = require(`${modules}/graphql`);
const published = require(`${modules}/@octokit/graphql-schema/schema.json`);
const schema = graphql.buildClientSchema(published.data ?? published, { assumeValid: true });

// GitHub's own rule, which the schema cannot state.
const pagesAreBounded = (context) => ({
  Field(node) {
    if (!graphql.getNamedType(context.getType())?.name.endsWith("Connection")) return;
    const lists = node.selectionSet?.selections.some((field) => ["nodes", "edges"].includes(field.name?.value));
    const size = node.arguments.find((argument) => ["first", "last"].includes(argument.name.value));
    if (size ? Number(size.value.value) > 100 : lists) {
      context.reportError(new graphql.GraphQLError(`${node.name.value} needs a first or last of at most 100`));
    }
  },
});

function check({ query, operationName, variables, data }) {
  const document = graphql.parse(query);
  const errors = graphql.validate(schema, document, [...graphql.specifiedRules, pagesAreBounded]);
  if (errors.length) return { errors };
  const operation = graphql.getOperationAST(document, operationName);
  if (!operation?.name) throw new Error("the operation has no name, or not the one given");
  const given = graphql.getVariableValues(schema, operation.variableDefinitions, variables ?? {});
  if (given.errors || !data) return { errors: given.errors, name: operation.name.value };
  return graphql.executeSync({
    schema,
    document,
    operationName,
    variableValues: variables,
    rootValue: data,
    fieldResolver: (parent, _arguments, _context, field) => parent[field.path.key],
  });
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    try {
      console.log(JSON.stringify(check(JSON.parse(line))));
    } catch (error) {
      console.log(JSON.stringify({ errors: [{ message: error.message }] }));
    }
  });
