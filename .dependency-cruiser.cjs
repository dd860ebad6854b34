// A folder imports only from the rows above its own.
const rows = [
  ['core'],
  ['graph', 'formats', 'formula'],
  ['water'],
  ['climate', 'terrain', 'plants', 'learn', 'culture'],
  ['masks'],
  ['steps', 'sculpt', 'materials'],
  ['level'],
  ['scatter'],
  ['world'],
  ['export'],
  ['plugins'],
  ['node', 'browser', 'three'],
  ['disk'],
  ['tiling'],
  ['build'],
  ['tasks'],
  ['growhouse', 'cluster', 'studio-server'],
  ['entries'],
  ['cli'],
];
const folders = (names) => `^src/(${names.join('|')})/`;
const portable = folders(rows.slice(0, 11).flat());

module.exports = {
  forbidden: [
    ...rows.flatMap((row, index) =>
      row.map((name) => ({
        name: `${name}-imports-upwards-only`,
        severity: 'error',
        from: { path: folders([name]) },
        to: { path: '^src/', pathNot: folders([name, ...rows.slice(0, index).flat()]) },
      })),
    ),
    { name: 'portable-has-no-node', severity: 'error', from: { path: portable }, to: { dependencyTypes: ['core'] } },
    { name: 'portable-has-no-three', severity: 'error', from: { path: portable }, to: { path: 'node_modules/three/' } },
    {
      name: 'studio-imports-entry-points-only',
      severity: 'error',
      from: { path: '^studio/' },
      to: { path: '^(src|dist)/', pathNot: '^src/entries/(index|plants|three|culture|internal)\\.ts$' },
    },
    {
      name: 'only-the-studio-imports-it',
      severity: 'error',
      from: { path: '^src/' },
      to: { path: '^studio/|^src/entries/internal' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules|^dist/' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
