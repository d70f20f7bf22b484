// Prints a line for each way in which recorded exchanges depart from the vendors' schemas.
//
// ADF's schema is Atlassian's own. Jira Cloud's come from jira.js, which generates them from Atlassian's OpenAPI
// document, and Xray Cloud's from @qytera/xray-client, which generates its classes from Xray's GraphQL schema.

import { readFileSync } from 'node:fs';
import Ajv from 'ajv-draft-04';
import { parse, print } from 'graphql';

const installed = (path) => new URL(`../../../node_modules/${path}`, import.meta.url);
const jira = await import('jira.js/cloud');
const { GetIssueSchema } = await import(installed('jira.js/dist/cloud/parameters/getIssue.js'));
const { SearchAndReconsileIssuesUsingJqlSchema } = await import(
  installed('jira.js/dist/cloud/parameters/searchAndReconsileIssuesUsingJql.js')
);
const xray = await import(installed('@qytera/xray-client/src/models/xray/graphql/__generated__/index.js'));
const adfSchema = JSON.parse(readFileSync(installed('@atlaskit/adf-schema/json-schema/v1/full.json'), 'utf8'));
const isAdf = new Ajv({ strict: false }).compile(adfSchema);

/** The schemas of each resource's request and reply. */
const RESOURCES = {
  'GET myself': [undefined, jira.DashboardUserSchema],
  'GET field': [undefined, jira.FieldDetailsSchema.array()],
  'GET issue/KEY': [GetIssueSchema.omit({ issueIdOrKey: true }), jira.IssueSchema],
  'POST issue/bulkfetch': [jira.BulkFetchIssueRequestSchema, jira.BulkIssueResultsSchema],
  'GET search/jql': [SearchAndReconsileIssuesUsingJqlSchema, jira.SearchAndReconcileResultsSchema],
};

function* zodProblems(schema, value) {
  const strict = schema.strict?.() ?? schema;
  for (const issue of strict.safeParse(value).error?.issues ?? []) yield `${issue.path.join('.')}: ${issue.message}`;
}

function* jiraProblems({ method, path, query, body, reply }) {
  const [request, response] = RESOURCES[`${method} ${path.replace('/rest/api/3/', '').replace(/[A-Z]+-\d+$/, 'KEY')}`];
  const parameters = { ...query };
  if (query.fields) parameters.fields = query.fields.split(',');
  if (query.maxResults) parameters.maxResults = Number(query.maxResults);
  if (request) yield* zodProblems(request, body ?? parameters);
  yield* zodProblems(response, reply);
  for (const { key, fields } of reply.issues ?? [reply]) {
    if (fields?.description && !isAdf(fields.description)) yield `the description of ${key} is not valid ADF`;
  }
}

/** Walks a selection over the generated class of its type, and the reply's values with it. */
function* selectionProblems(type, { selections }, variables, values) {
  const names = selections.map((selection) => selection.name.value);
  for (const extra of values.flatMap(Object.keys).filter((name) => !names.includes(name))) {
    yield `the reply has ${extra}, which was not asked for`;
  }
  for (const { name, arguments: given, selectionSet } of selections) {
    if (!(name.value in type)) {
      yield `${type.$$name} has no field ${name.value}`;
      continue;
    }
    const member = type[name.value];
    let inner;
    const select = (selected) => {
      inner = selected;
      return [];
    };
    const field = typeof member === 'function' ? member.apply(type, given.length ? [{}, select] : [select]) : member;
    const declared = field.options.argTypes ?? {};
    for (const argument of given.filter((it) => !(it.name.value in declared))) {
      yield `${name.value} has no argument ${argument.name.value}`;
    }
    for (const [argument, wanted] of Object.entries(declared)) {
      const value = given.find((it) => it.name.value === argument)?.value;
      const isWrong = value
        ? value.kind === 'Variable' && variables[value.name.value] !== wanted
        : wanted.endsWith('!');
      if (isWrong) yield `${argument} must be ${wanted}`;
    }
    if (Boolean(inner) !== Boolean(selectionSet)) yield `${name.value} is selected at the wrong depth`;
    else if (inner) {
      const innerValues = values.flatMap((value) => value[name.value] ?? []);
      yield* selectionProblems(inner, selectionSet, variables, innerValues);
    }
  }
}

function* xrayProblems({ body, reply }) {
  const [{ operation, variableDefinitions, selectionSet }] = parse(body.query).definitions;
  if (operation !== 'query') yield `a ${operation} was sent`;
  const variables = Object.fromEntries(variableDefinitions.map((it) => [it.variable.name.value, print(it.type)]));
  yield* selectionProblems(new xray.Query(), selectionSet, variables, [reply.data]);
}

for (const exchange of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
  if (exchange.path === '/api/v2/authenticate') continue;
  const problems = exchange.path === '/api/v2/graphql' ? xrayProblems(exchange) : jiraProblems(exchange);
  for (const problem of problems) console.log(`${exchange.path}: ${problem}`);
}
