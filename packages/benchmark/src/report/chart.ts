import type { Row, Run, Table } from '../results.js';
import { formatMachine, formatNumber, formatSettings } from './format.js';

const MARGIN = 20;
const PANELS_ACROSS = 2;
const PANEL_WIDTH = 450;
const PANEL_HEAD = 42;
const PANEL_GAP = 22;
const LABEL_WIDTH = 125;
const LONGEST_BAR = 235;
const ROW_HEIGHT = 19;
const BAR_HEIGHT = 14;
const LINE_HEIGHT = 16;

const INK = '#1f2328';
const FAINT_INK = '#59636e';
const COLOURS: Record<Row['kind'], string> = { sockety: '#0969da', peer: '#8c959f', baseline: '#d0d7de' };

function text(x: number, y: number, content: string, attributes = ''): string {
  const escaped = content.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${escaped}</text>`;
}

/** One scenario as bars from zero, the best first. */
function panel({ scenario, about, unit, lowerIsBetter, rows }: Table): { shapes: string[]; height: number } {
  const bars = rows
    .flatMap(({ suite, kind, result }) => (result?.successRate ? [{ suite, kind, figure: result.figure }] : []))
    .sort((a, b) => (lowerIsBetter ? a.figure - b.figure : b.figure - a.figure));
  const largest = Math.max(...bars.map(({ figure }) => figure), Number.MIN_VALUE);
  const shapes = bars.flatMap(({ suite, kind, figure }, index) => {
    const top = PANEL_HEAD + index * ROW_HEIGHT;
    const baseline = top + BAR_HEIGHT - 3;
    const width = Math.max(1, Math.round((figure / largest) * LONGEST_BAR));
    return [
      text(LABEL_WIDTH - 8, baseline, suite, 'text-anchor="end"'),
      `<rect x="${LABEL_WIDTH}" y="${top}" width="${width}" height="${BAR_HEIGHT}" rx="2" fill="${COLOURS[kind]}"/>`,
      text(LABEL_WIDTH + width + 6, baseline, formatNumber(figure)),
    ];
  });
  const title = `${scenario}: ${unit}${lowerIsBetter ? ' (less is better)' : ''}`;
  return {
    shapes: [
      text(0, 14, title, 'font-size="14" font-weight="600"'),
      text(0, 31, about, `fill="${FAINT_INK}"`),
      ...shapes,
    ],
    height: PANEL_HEAD + bars.length * ROW_HEIGHT,
  };
}

/** A run as an SVG image, with a panel for each scenario. */
export function renderChart(run: Run): string {
  const panels = run.tables.map(panel);
  const body: string[] = [];
  let top = MARGIN;
  for (let first = 0; first < panels.length; first += PANELS_ACROSS) {
    const line = panels.slice(first, first + PANELS_ACROSS);
    for (const [column, { shapes }] of line.entries()) {
      body.push(`<g transform="translate(${MARGIN + column * PANEL_WIDTH} ${top})">`, ...shapes, '</g>');
    }
    top += Math.max(...line.map(({ height }) => height)) + PANEL_GAP;
  }
  for (const note of [formatMachine(run.machine), formatSettings(run.settings)]) {
    body.push(text(MARGIN, top, note, `font-size="11" fill="${FAINT_INK}"`));
    top += LINE_HEIGHT;
  }
  const width = 2 * MARGIN + PANELS_ACROSS * PANEL_WIDTH;
  const size = `width="${width}" height="${top}" viewBox="0 0 ${width} ${top}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="${INK}">`,
    '<title>Sockety and its peers</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...body,
    '</svg>\n',
  ].join('\n');
}
