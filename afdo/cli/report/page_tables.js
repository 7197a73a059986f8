// The tables of inputs and of functions. page.js has the data and the formats.
'use strict';

// A column is a title, a row's value, and the value's format.
function sortableTable(table, columns, order, onSort) {
  table.style('--numbers', columns.length - 1);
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
    const shown = body.selectAll('tr').data(sorted.slice(0, limit)).join('tr');
    shown.selectAll('td').data((row) => columns.map(([, of, format]) => format(of(row))))
        .join('td').text((text) => text);
    return shown;
  };
}

function drawInputs() {
  if (data.inputs.length === 0) return;
  const section = d3.select('#inputs').attr('hidden', null);
  const draw = () => fill(data.inputs, Infinity);
  const fill = sortableTable(section.select('table'), [
    ['By position', (row) => row[3], String],
    ['By function', (row) => row[2], String],
    ['By call', (row) => row[4], String],
    ['Share', (row) => row[1], percent],
    ['Input', (row) => row[0], String],
  ], {index: 0, ascending: true}, draw);
  draw();
  section.select('.note').text(
      (data.inputs.length < data.inputCount ?
          `The worst ${grouped(data.inputs.length)} of ${grouped(data.inputCount)} inputs. ` : '') +
      `Each has its overlap with the others, and its share of all ${data.unit}. ` +
      'The rest of this page compares the worst one, the outlier, with the sum of the others.');
}

// A renamed function has one row, under its new name.
function functionRows() {
  const byName = new Map(data.rows.map(([index, ...sides]) => [names[index], sides]));
  const rows = [];
  for (const [name, sides] of byName) {
    if (byName.has(name.became)) continue;
    if (byName.has(name.was)) sides[0] = byName.get(name.was)[0];
    const counts = sides.map(([, asTop, , inCopies]) => name.onlyInlined ? inCopies : asTop);
    rows.push({name, counts, shares: counts.map(shareOf), copies: sides[0][4],
      own: sides.map(([, , own], side) => shareOf(own, side))});
  }
  return rows;
}

function functionColumns() {
  const columns = isDiff ? [
    ['Change', ({shares}) => shares[1] - shares[0], signed],
    [role(0), ({shares}) => shares[0], percent],
    [role(1), ({shares}) => shares[1], percent],
  ] : [
    ['Share', ({shares}) => shares[0], percent],
    ['Count', ({counts}) => counts[0], grouped],
  ];
  if (data.hasInlining && isDiff) {
    columns.push(['Change in own lines', ({own}) => own[1] - own[0], signed]);
  } else if (data.hasInlining) {
    columns.push(['Own lines', ({own}) => own[0], percent],
        ['Inlined copies', ({copies}) => copies, grouped]);
  }
  return [...columns, ['Function', ({name}) => name.short, () => '']];
}

function fillNameCell(cell, name, showFrame) {
  const addName = (parent, one) => parent.append('button').attr('class', 'name')
      .attr('title', one.whole.slice(0, 2000)).text(one.short).on('click', () => showFrame(one));
  const addMark = (kind, text) => cell.append('span').attr('class', `mark ${kind}`).text(text);
  addName(cell, name);
  if (name.mark) addMark(name.mark, markText(name.mark));
  if (name.onlyInlined && data.hasInlining) addMark('', 'only inlined');
  if (name.was) addName(cell.append('div').attr('class', 'note').text('was '), name.was);
}

function makeFunctionTable(showFrame) {
  const all = functionRows();
  const only = d3.select('#only').property('hidden', !isDiff);
  only.selectAll('option').data(['', 'new', 'gone', 'renamed']).join('option')
      .attr('value', String).text((mark) => `Show: ${markText(mark) || 'all'}`);
  let limit = 100;
  const draw = () => {
    const mark = only.property('value');
    const rows = all.filter(({name}) => (mark === '' || name.mark === mark) &&
        (query === '' || name.matches || name.was?.matches));
    fill(rows, limit).select('td:last-child').each(function({name}) {
      fillNameCell(d3.select(this), name, showFrame);
    });
    d3.select('#more').property('hidden', rows.length <= limit);
    const missing = data.rowCount - data.rows.length;
    d3.select('#count').text(
        `${grouped(Math.min(limit, rows.length))} of ${grouped(rows.length)} shown` +
        (data.hasInlining ? `, of the functions with ${data.unit}, inlined or not.` : '.') +
        (missing ? ` ${grouped(missing)} colder functions are not on this page.` : ''));
  };
  const fill = sortableTable(
      d3.select('#functions table'), functionColumns(), {index: 0, ascending: false}, draw);
  only.on('change', draw);
  d3.select('#more').on('click', () => {
    limit *= 2;
    draw();
  });
  d3.select('#columns-note').text(
      (data.hasInlining ?
          'A share is that of the function with all that is inlined into it, or, if it is only ' +
          'inlined, that of all its copies. Own lines leave out what is inlined into it, and count ' +
          'wherever it was inlined. ' : '') +
      'A name leads to its frame and its whole spelling.');
  return draw;
}
