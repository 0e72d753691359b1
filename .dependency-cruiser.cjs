const forbid = (name, from, to, more = {}) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: to, ...more },
});

/** The rules that docs/architecture.md explains. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: { pathNot: '^prisma/generated' }, to: { circular: true } },
    forbid('engine-stands-alone', '^engine/', '^(app|bench|cli|copilot|prisma|services)/'),
    forbid('model-is-pure', '^engine/(model|formula)/', '^engine/(?!model/|formula/)'),
    forbid('suggest-is-pure', '^engine/suggest/', '^engine/(?!model/|formula/|suggest/)'),
    forbid('turtle-is-pure', '^engine/turtle/', '^engine/(?!model/|turtle/)'),
    forbid('sql-only-builds-text', '^engine/sql/', '^engine/(?!model/|formula/|sql/)'),
    forbid('plan-runs-nothing', '^engine/plan/', '^engine/(?!model/|formula/|sql/|plan/)|@duckdb'),
    forbid('vault-runs-nothing', '^engine/vault/', '^engine/(?!model/|sql/|plan/|vault/)|@duckdb'),
    {
      name: 'no-io',
      severity: 'error',
      from: { path: '^(engine/(model|formula|suggest)|copilot)/' },
      to: { dependencyTypes: ['core'] },
    },
    forbid(
      'copilot-cannot-write',
      '^copilot/',
      '^(app|bench|cli|prisma|services)/|^engine/(?!model/|formula/|suggest/)|@prisma|@duckdb',
    ),
    forbid('services-know-no-web', '^services/', '^(app|bench|cli)/|node_modules/(@?react|express)'),
    forbid('app-knows-no-prisma', '^app/', '^(bench|cli|prisma)/|@prisma'),
    forbid('cli-knows-no-prisma', '^cli/', '^(app|bench|prisma)/|@prisma'),
    forbid('prisma-stands-alone', '^prisma/', '^(app|bench|cli|copilot|engine|services)/'),
    forbid(
      'browser-takes-only-types',
      '^app/(features|ui)/',
      '^services/|^engine/(?!model/|formula/|suggest/|turtle/)',
      {
        dependencyTypesNot: ['type-only'],
      },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules|^prisma/generated' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
