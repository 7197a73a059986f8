// Draws the report from what page_data.cc makes. Names only ever go through text().
//   names:   [whole, as stored, short, method first]; '' is the same as the whole
//   nodes:   [parent, name, samples in the first profile, in the second]
//            Node 0 is the root. A negative name is a group of so many.
//   rows:    [name, and for each profile: [is top-level, its samples as such,
//            in its own lines, in all its copies, inlined copies]]
//   renamed: [old name, new name]
'use strict';

let data;
let isDiff;
let names;
let query = '';

const grouped = d3.format(',d');
const shareOf = (samples, side) => samples / data.profiles[side].samples || 0;
const role = (side) => data.profiles[side].role;

// As printf rounds, and so the command line: an exact tie goes to the even digit.
function percent(share) {
  const size = Math.abs(100 * share);
  const goesDown = (8 * size) % 4 === 1;
  return `${share < 0 ? '-' : ''}${(goesDown ? size - 0.001 : size).toFixed(2)}%`;
}
const signed = (change) => (change < 0 ? '' : '+') + percent(change);

// An outlier is not later than the others, so nothing in it is new or gone.
const markText = (mark) => data.inputs.length === 0 ? mark :
    {new: 'only in outlier', gone: 'only in others'}[mark] ?? mark;

async function unpack() {
  const text = atob(document.getElementById('data').textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream('gzip'))).json();
}

function readNames() {
  const all = data.names.map(([whole, stored, short, methodFirst]) => ({
    whole, stored: stored || whole, short: short || whole, methodFirst: methodFirst || whole}));
  for (const [index, ...sides] of data.rows) {
    const name = all[index];
    name.onlyInlined = sides.every(([isTop]) => !isTop);
    const [was, is] = sides.map(([isTop, , , , copies]) => name.onlyInlined ? copies > 0 : isTop);
    if (isDiff && was !== is) name.mark = is ? 'new' : 'gone';
  }
  for (const [from, to] of data.renamed) {
    Object.assign(all[from], {mark: 'renamed', became: all[to]});
    Object.assign(all[to], {mark: 'renamed', was: all[from]});
  }
  return all;
}

// As --share-of does it: plain text, in either spelling, and any case of ASCII letters.
function findMatches(text) {
  query = text.trim();
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`));
  for (const name of names)
    name.matches = query !== '' && (pattern.test(name.whole) || pattern.test(name.stored));
}

function addFacts(list, facts) {
  for (const [label, value, meaning] of facts) {
    list.append('dt').text(label);
    const entry = list.append('dd').text(value);
    if (meaning) entry.append('div').attr('class', 'note').text(meaning);
  }
}

function drawSummary() {
  document.title = data.title;
  d3.select('#title').text(data.title);
  d3.select('#verdict').text(data.verdict).property('hidden', data.verdict === '');
  const meanings = new Map([
    ['Overlap', `The part of the ${data.unit} that both have in the same place, from 0 to 1: in the ` +
        `same function, at the same ${data.places.slice(0, -1)} in it, or as calls to the same target.`],
    ['Renamed', 'They are gone and new, with the same shape. A compiler takes them for different ' +
        'functions, and so does the overlap.'],
    ['Functions', data.hasInlining ?
        'Those with a body of their own. The table below also has those that were only inlined.' :
        'With those that never ran, which the table below leaves out.'],
  ]);
  const summary = d3.select('#summary');
  const add = (facts) => addFacts(summary.append('dl'), facts.map(([label, value]) => {
    const meaning = meanings.get(label);
    meanings.delete(label);
    return [label, value, meaning];
  }));
  add(data.facts);
  for (const profile of data.profiles) {
    if (isDiff) summary.append('h3').text(`${profile.role}: ${profile.path}`);
    add(profile.facts);
  }
}

function drawCurve() {
  const svg = d3.select('#curve').html('');
  const [width, height, left, bottom] = [svg.node().clientWidth || 560, 190, 42, 22];
  const most = d3.max(data.profiles, ({curve}) => d3.max(curve, ([n]) => n));
  const x = d3.scaleLog([1, Math.max(10, most || 0)], [left, width - 16]);
  const y = d3.scaleLinear([0, 1], [height - bottom, 8]);
  svg.attr('viewBox', [0, 0, width, height]);
  svg.append('g').attr('class', 'grid').attr('transform', `translate(${left},0)`)
      .call(d3.axisLeft(y).ticks(5, '%').tickSize(left + 16 - width));
  svg.append('g').attr('transform', `translate(0,${height - bottom})`)
      .call(d3.axisBottom(x).ticks(5, ',d'));
  const line = d3.line().x(([n]) => x(n)).y(([, share]) => y(share));
  data.profiles.forEach(({curve}, side) => {
    const plot = svg.append('g').attr('class', isDiff && side === 0 ? 'first' : 'last');
    plot.append('path').attr('class', 'line').attr('d', line(curve));
    plot.selectAll('circle').data(curve).join('circle')
        .attr('cx', ([n]) => x(n)).attr('cy', ([, share]) => y(share)).attr('r', 3)
        .append('title').text(([n, share]) => `${grouped(n)} hottest: ${percent(share)}`);
  });
  d3.select('#curve-note').text(
      `The share of ${data.unit} that the hottest N functions hold.` +
      (isDiff ? ` Dashed: ${role(0).toLowerCase()}. Solid: ${role(1).toLowerCase()}.` : ''));
}

async function main() {
  data = await unpack();
  isDiff = data.profiles.length === 2;
  names = readNames();
  drawSummary();
  drawCurve();
  drawInputs();
  const graph = makeGraph();
  const drawTable = makeFunctionTable(graph.show);
  const search = () => {
    findMatches(d3.select('#search').property('value'));
    drawTable();
    graph.search();
  };
  search();
  d3.select('#search').on('input', search);
  addEventListener('resize', () => {
    drawCurve();
    graph.draw();
  });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', graph.draw);
}

const drawn = main().catch((error) => {
  d3.select('#title').text(`This browser cannot show the report: ${error}`);
  throw error;
});
