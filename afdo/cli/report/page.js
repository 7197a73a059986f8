// Draws the report from what page.cc embeds. Names only ever go through text().
//   nodes: [parent, name, samples in the first profile, in the second]
//          Node 0 is the root. A negative name is a group of so many.
//   rows:  [name, first samples, first own, last samples, last own, copies]
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const isDiff = data.profiles.length === 2;
const percent = d3.format('.2%');
const signed = d3.format('+.2%');
const grouped = d3.format(',d');
const lowerNames = data.names.map((name) => name.toLowerCase());
let query = '';

const matches = (name) => query !== '' && name >= 0 && lowerNames[name].includes(query);
const shareOf = (samples, side) => samples / data.profiles[side].samples || 0;
const themeColour = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

function drawSummary() {
  document.title = data.title;
  d3.select('#title').text(data.title);
  const summary = d3.select('#summary');
  const addFacts = (facts) => {
    const list = summary.append('dl');
    for (const [label, value] of facts) {
      list.append('dt').text(label);
      list.append('dd').text(value);
    }
  };
  addFacts(data.facts);
  data.profiles.forEach((profile, side) => {
    if (isDiff) summary.append('h3').text(`${side ? 'After' : 'Before'}: ${profile.path}`);
    addFacts(profile.facts);
  });
}

function drawCurve() {
  const [width, height, left, bottom] = [560, 190, 42, 22];
  const most = d3.max(data.profiles, ({curve}) => d3.max(curve, ([n]) => n));
  const x = d3.scaleLog([1, Math.max(10, most || 0)], [left, width - 16]);
  const y = d3.scaleLinear([0, 1], [height - bottom, 8]);
  const svg = d3.select('#curve').attr('viewBox', [0, 0, width, height]);
  svg.append('g').attr('class', 'grid').attr('transform', `translate(${left},0)`)
      .call(d3.axisLeft(y).ticks(5, '%').tickSize(left + 16 - width));
  svg.append('g').attr('transform', `translate(0,${height - bottom})`)
      .call(d3.axisBottom(x).ticks(5, ',d'));
  const line = d3.line().x(([n]) => x(n)).y(([, share]) => y(share));
  data.profiles.forEach(({curve}, side) => {
    const colour = isDiff && side === 0 ? 'var(--less)' : 'var(--more)';
    svg.append('path').attr('class', 'line').style('stroke', colour).attr('d', line(curve));
    svg.append('g').style('fill', colour).selectAll('circle').data(curve).join('circle')
        .attr('cx', ([n]) => x(n)).attr('cy', ([, share]) => y(share)).attr('r', 2.5)
        .append('title').text(([n, share]) => `${grouped(n)} hottest: ${percent(share)}`);
  });
  d3.select('#curve-note').text(
      `The share of ${data.unit} that the hottest N functions hold.` +
      (isDiff ? ' Blue is before, and orange after.' : ''));
}

// A column is a title, a row's value, and the value's format.
function sortableTable(table, columns, order, onSort) {
  const headers = table.append('thead').append('tr').selectAll('th').data(columns).join('th');
  const body = table.append('tbody');
  headers.append('button').text(([title]) => title).on('click', (column) => {
    const index = columns.indexOf(column);
    const ascending = index === order.index ? !order.ascending : index === columns.length - 1;
    order = {index, ascending};
    onSort();
  });
  return (rows, limit) => {
    headers.attr('aria-sort', (_, index) =>
      index !== order.index ? null : order.ascending ? 'ascending' : 'descending');
    const value = columns[order.index][1];
    const compare = order.ascending ? d3.ascending : d3.descending;
    const sorted = rows.slice().sort((a, b) => compare(value(a), value(b)));
    body.selectAll('tr').data(sorted.slice(0, limit)).join('tr')
        .selectAll('td').data((row) => columns.map(([, of, format]) => format(of(row))))
        .join('td').text((text) => text);
  };
}

function drawInputs() {
  if (data.inputs.length === 0) return;
  const section = d3.select('#inputs').attr('hidden', null);
  const overlap = d3.format('.4f');
  const draw = () => fill(data.inputs, Infinity);
  const fill = sortableTable(section.select('table'), [
    ['Overlap by position', (row) => row[3], overlap],
    ['By function', (row) => row[2], overlap],
    ['Share', (row) => row[1], percent],
    ['Input', (row) => row[0], String],
  ], {index: 0, ascending: true}, draw);
  draw();
  section.select('.note').text(
      `The worst ${grouped(data.inputs.length)} of ${grouped(data.inputCount)} inputs. ` +
      'The rest of this page compares the worst one with the sum of the others.');
}

function makeFunctionTable() {
  const kPage = 100;
  const change = (before, after) => (row) => shareOf(row[after], 1) - shareOf(row[before], 0);
  const columns = isDiff ? [
    ['Change', change(1, 3), signed],
    ['Before', (row) => shareOf(row[1], 0), percent],
    ['After', (row) => shareOf(row[3], 1), percent],
    ['Change in own lines', change(2, 4), signed],
  ] : [
    ['Share', (row) => shareOf(row[1], 0), percent],
    ['Count', (row) => row[1], grouped],
    ['Own lines', (row) => shareOf(row[2], 0), percent],
    ['Inlined copies', (row) => row[5], grouped],
  ];
  columns.push(['Function', (row) => data.names[row[0]], String]);
  const section = d3.select('#functions');
  let limit = kPage;
  const draw = () => {
    const rows = data.rows.filter(([name]) => query === '' || matches(name));
    fill(rows, limit);
    d3.select('#more').property('hidden', rows.length <= limit);
    const missing = data.rowCount - data.rows.length;
    section.select('.note').text(
        `${grouped(Math.min(limit, rows.length))} of ${grouped(rows.length)} shown. ` +
        'Own lines count wherever they were inlined.' +
        (missing ? ` ${grouped(missing)} colder functions are not on this page.` : ''));
  };
  const fill = sortableTable(section.select('table'), columns, {index: 0, ascending: false}, draw);
  d3.select('#more').on('click', () => {
    limit *= 2;
    draw();
  });
  return draw;
}

// In a diff, a frame's width is the mean of its two shares, so that both what
// is new and what is gone can be seen.
function buildTree() {
  const nodes = data.nodes.map(([, name, first, second], index) => {
    const before = shareOf(first, 0);
    const after = isDiff ? shareOf(second, 1) : before;
    const label = index === 0 ? 'all' : name < 0 ? `${grouped(-name)} colder` : data.names[name];
    return {name: index === 0 ? -1 : name, isGroup: name < 0, label, samples: first, before, after,
      children: []};
  });
  data.nodes.forEach(([parent], index) => index > 0 && nodes[parent].children.push(nodes[index]));
  const root = d3.hierarchy(nodes[0]).each((node) => {
    node.value = (node.data.before + node.data.after) / 2;
  });
  return d3.partition()(root);
}

function describe({data: {label, samples, before, after}}) {
  return isDiff ?
      `${percent(before)} → ${percent(after)} (${signed(after - before)}): ${label}` :
      `${percent(before)}, ${grouped(samples)} ${data.unit}: ${label}`;
}

function frameColours() {
  const [less, neutral, more] = ['--less', '--neutral', '--more'].map(themeColour);
  const scale = d3.scaleLinear([-1, 0, 1], [less, neutral, more]).clamp(true);
  return ({data: {before, after, isGroup}}) => {
    if (isDiff) return scale(Math.log2(after / before) || 0);
    return isGroup ? neutral : scale(0.3 + 1.2 * Math.sqrt(before));
  };
}

// The frames that are wide enough to see. Runs of the others become frames of
// their own, which can be zoomed into like any other.
function visibleFrames(root, x, width) {
  const [kNarrowest, kWidestRun] = [3, 120];
  const frames = [root];
  for (const {children = []} of frames) {
    const inView = children.filter((node) => width(node) > 1e-6);
    frames.push(...inView.filter((node) => width(node) >= kNarrowest));
    const runs = d3.nest().key((node) => Math.floor(x(node.x0) / kWidestRun))
        .entries(inView.filter((node) => width(node) < kNarrowest && !node.data.isGroup));
    for (const {values: narrow} of runs) {
      const sum = (field) => d3.sum(narrow, (node) => node.data[field]);
      const run = {x0: narrow[0].x0, x1: narrow.at(-1).x1, depth: narrow[0].depth, narrow};
      run.data = {isGroup: true, label: `${grouped(narrow.length)} narrow`,
        samples: sum('samples'), before: sum('before'), after: sum('after')};
      if (width(run) >= kNarrowest) frames.push(run);
    }
  }
  return frames;
}

function makeGraph() {
  const kRow = 22;
  const root = buildTree();
  const graph = d3.select('#graph');
  let focus = root;
  const showDetail = (node) => d3.select('#detail').text(describe(node));
  const zoom = (node) => {
    focus = node;
    draw();
  };
  const draw = () => {
    const x = d3.scaleLinear([focus.x0, focus.x1], [0, graph.node().clientWidth]).clamp(true);
    const width = (node) => x(node.x1) - x(node.x0);
    const visible = visibleFrames(root, x, width);
    graph.style('height', `${(d3.max(visible, (node) => node.depth) + 1) * kRow}px`)
        .selectAll('div').data(visible).join('div')
        .attr('class', 'frame')
        .classed('group', (node) => node.data.isGroup)
        .classed('match', (node) => (node.narrow || [node]).some(({data}) => matches(data.name)))
        .style('left', (node) => `${x(node.x0)}px`)
        .style('top', (node) => `${node.depth * kRow}px`)
        .style('width', (node) => `${width(node)}px`)
        .style('background', frameColours())
        .attr('title', describe)
        .text((node) => width(node) > 24 ? node.data.label : '')
        .on('click', zoom)
        .on('mouseenter', showDetail);
    showDetail(focus);
    const matched = (node) =>
      matches(node.data.name) ? node.value : d3.sum(node.children || [], matched);
    d3.select('#matches').text(query === '' ? '' : `${percent(matched(root))} matches`);
  };
  d3.select('#reset').on('click', () => zoom(root));
  d3.select('#graph-note').text(
      'Click a frame to zoom. Below each function is what was inlined into it, ' +
      `down to ${data.levels} levels.` +
      (isDiff ? ' Orange gained share and blue lost it, at full strength for a factor of 2.' : '') +
      (data.leftOut ? ` ${grouped(data.leftOut)} frames are too cold to see, and are grouped as ` +
          '"N colder"; the search does not look in those.' : ''));
  return draw;
}

drawSummary();
drawCurve();
drawInputs();
const drawTable = makeFunctionTable();
const drawGraph = makeGraph();
drawTable();
drawGraph();
d3.select('#search').on('input', function() {
  query = this.value.trim().toLowerCase();
  drawTable();
  drawGraph();
});
addEventListener('resize', drawGraph);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawGraph);
