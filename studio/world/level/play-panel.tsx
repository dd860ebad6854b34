import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PlayReport } from 'verdure';
import { recipeField } from '../../controls/field.js';
import { Row, Select, Toggle } from '../../controls/inputs.js';
import { branchesOf, schemaAt } from '../../controls/schema.js';
import { SchemaFields } from '../../controls/schema-controls.js';
import { shown } from '../../state/generation.js';
import { recipe } from '../../state/recipe.js';
import { brief, distance } from '../../ui/format.js';
import { Section } from '../../ui/section.js';

const MOST_PATHS = 28;

function Report(): VNode {
  const world = shown.value;
  const [report, setReport] = useState<PlayReport | null>(null);
  useEffect(() => {
    let isWanted = true;
    setReport(null);
    // A world that has since given way has no report, and the next one brings its own.
    if (world && !world.isDraft)
      world.engine
        .call((engine) => engine.play(world.id))
        .then(
          (made) => isWanted && setReport(made),
          () => undefined,
        );
    return () => {
      isWanted = false;
    };
  }, [world]);
  if (!report) return <p class="figures">Measuring…</p>;
  const rows = [
    ['Walkable', `${brief(100 * report.walkable)} %`],
    ['Buildable', `${brief(100 * report.buildable)} %`],
    ...report.sites.map(({ name, buildableArea }) => [
      `Buildable round ${name}`,
      `${brief(buildableArea / 10_000)} ha`,
    ]),
    ...report.paths
      .slice(0, MOST_PATHS)
      .map(({ from, to, length }) => [`${from} to ${to}`, length === null ? 'No way' : distance(length)]),
  ];
  return (
    <dl class="figures">
      {rows.map(([term, figure]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

export function PlayPanel(): VNode {
  const { symmetry, connect } = recipe.value.checked;
  const [mirror, joining] = [recipeField('symmetry'), recipeField('connect')];
  const isJoined = typeof connect === 'boolean' ? connect : connect.enabled;
  const limits = branchesOf(schemaAt('connect')).find(({ type }) => type === 'object') ?? {};
  const join = (wanted: boolean): void =>
    typeof connect === 'boolean' ? joining.set(wanted || undefined) : joining.at('enabled').set(wanted);
  return (
    <>
      <Row label="Symmetry" hint="Repeats the west or south-west part of the map for every player.">
        <Select
          label="Symmetry"
          value={symmetry?.kind}
          options={['mirrored', 'turned']}
          none="None"
          onChange={(kind) => (kind ? mirror.at('kind').set(kind) : mirror.set(undefined))}
        />
      </Row>
      {symmetry && (
        <SchemaFields
          schema={schemaAt('symmetry')}
          field={mirror.keeping({ kind: symmetry.kind })}
          except={['kind']}
          unlessSet={symmetry.players === 2 ? [] : ['halves']}
        />
      )}
      <Row label="Connect" hint="Cuts ramps and fords until all sites reach each other.">
        <Toggle label="Connect" value={isJoined} onChange={join} />
      </Row>
      {connect !== false && <SchemaFields schema={limits} field={joining.keeping(true)} except={['enabled']} />}
      <SchemaFields schema={schemaAt('play')} field={recipeField('play')} />
      <Section title="Report">
        <Report />
      </Section>
    </>
  );
}
