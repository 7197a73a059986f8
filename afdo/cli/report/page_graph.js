// The icicle graph. page.js has the data and the formats.
'use strict';

const kLevelsBelowZoom = 40;

// In a diff, a frame's width is the mean of its two shares, so that both what
// is new and what is gone can be seen. Parents come before their children.
function buildFrames() {
  const frames = [];
  for (const [parentIndex, index, first, second] of data.nodes) {
    const parent = frames[parentIndex];
    const before = shareOf(first, 0);
    const after = isDiff ? shareOf(second, 1) : before;
    const x0 = parent ? parent.children.at(-1)?.x1 ?? parent.x0 : 0;
    const frame = {parent, name: parent && names[index], isGroup: index < 0,
      text: !parent ? 'all' : index < 0 ? `${grouped(-index)} colder` : '',
      counts: [first, second], before, after, x0, x1: x0 + (before + after) / 2,
      depth: parent ? parent.depth + 1 : 0, children: [], matched: [0, 0], unsearched: [0, 0]};
    parent?.children.push(frame);
    frames.push(frame);
  }
  return frames;
}

// Sums, for each frame, what matches in it, and what is left out that might.
function countMatches(frames) {
  for (const frame of frames) {
    frame.matched.fill(0);
    frame.unsearched = frame.isGroup ? frame.counts.slice() : [0, 0];
  }
  for (let i = frames.length - 1; i > 0; --i) {
    const {name, parent, counts, matched, unsearched} = frames[i];
    for (const side of [0, 1]) {
      if (name?.matches) [matched[side], unsearched[side]] = [counts[side], 0];
      parent.matched[side] += matched[side];
      parent.unsearched[side] += unsearched[side];
    }
  }
}

function describeMatches({matched, unsearched}) {
  const bySide = (counts) => data.profiles.map((profile, side) =>
    `${percent(shareOf(counts[side], side))} ${profile.role.toLowerCase()}`.trim()).join(', ');
  return `Matches: ${bySide(matched)}` + (unsearched.some(Boolean) ?
      `, and up to ${bySide(unsearched)} more in frames left off this page` : '');
}

// Neighbours that are too narrow to see, as a frame that can be zoomed into.
function runOf(narrow) {
  const sum = (of) => d3.sum(narrow, of);
  const [{parent, depth, x0}] = narrow;
  return {parent, depth, x0, x1: narrow.at(-1).x1, isGroup: true, children: [],
    text: `${grouped(narrow.length)} narrow`, counts: [sum(({counts}) => counts[0])],
    before: sum(({before}) => before), after: sum(({after}) => after),
    matched: [0, 1].map((side) => sum(({matched}) => matched[side]))};
}

function visibleFrames(root, zoom, x, width) {
  const [kNarrowest, kWidestRun] = [3, 120];
  const frames = [root];
  for (const {children, depth} of frames) {
    if (depth >= zoom.depth + kLevelsBelowZoom) continue;
    const inView = children.filter((frame) => width(frame) > 1e-6);
    frames.push(...inView.filter((frame) => width(frame) >= kNarrowest));
    const runs = d3.nest().key((frame) => Math.floor(x(frame.x0) / kWidestRun))
        .entries(inView.filter((frame) => width(frame) < kNarrowest && !frame.isGroup));
    frames.push(...runs.map(({values}) => runOf(values)).filter((run) => width(run) >= kNarrowest));
  }
  return frames.filter(({depth}) => depth >= zoom.depth - kLevelsBelowZoom);
}

// The part of a frame to paint as a match. Below a function, its frames show theirs.
function matchedPart({name, isGroup, matched, before, after}) {
  if (!isGroup) return name?.matches ? 1 : 0;
  const first = shareOf(matched[0], 0);
  return (first + (isDiff ? shareOf(matched[1], 1) : first)) / (before + after);
}

function describeFrame(frame) {
  const {name, text, counts, before, after} = frame;
  const part = frame.isGroup ? matchedPart(frame) : 0;
  return (isDiff ? `${percent(before)} → ${percent(after)} (${signed(after - before)})` :
      `${percent(before)}, ${grouped(counts[0])} ${data.unit}`) + `: ${name?.short ?? text}` +
      (name?.mark ? ` (${markText(name.mark)})` : '') +
      (part > 0 ? `, of which ${percent(part)} matches` : '');
}

function frameColours() {
  const style = getComputedStyle(document.body);
  const [less, neutral, more] =
      ['--less', '--neutral', '--more'].map((name) => style.getPropertyValue(name).trim());
  const scale = d3.scaleLinear([-1, 0, 1], [less, neutral, more]).clamp(true);
  return ({name, before, after, isGroup}) => {
    if (!isDiff) return isGroup ? neutral : 'var(--function)';
    return name?.mark === 'renamed' ? 'var(--renamed)' : scale(Math.log2(after / before) || 0);
  };
}

function drawGraphNotes() {
  const legend = isDiff ? [
    ['more', data.inputs.length ? 'More in the outlier' : 'Gained share'],
    ['less', data.inputs.length ? 'Less in the outlier' : 'Lost share'],
    ['neutral', 'The same'], ['renamed', 'Renamed'],
  ] : [['function', 'A function'], ['neutral', 'Several, too narrow to show']];
  d3.select('#legend').selectAll('span').data([...legend, ['match', 'Matches the search']])
      .join('span').style('--colour', ([colour]) => `var(--${colour})`).text(([, text]) => text);
  const title = data.hasInlining ? 'Inline trees' : 'Functions by share';
  d3.select('#frames h2').text(title);
  d3.select('#graph').attr('aria-label', title);
  d3.select('#graph-note').text(
      (data.hasInlining ? 'Below each function is what was inlined into it. ' : '') +
      (isDiff ? 'A width is the mean of the two shares, and a colour is at full strength for a ' +
          `factor of 2. + marks ${markText('new')}, and − ${markText('gone')}. ` : '') +
      'Click a frame to zoom, or move with the arrow keys and press Enter. Escape and Back undo a zoom.' +
      (data.leftOut ? ` ${grouped(data.leftOut)} frames are too cold to see, and are grouped as ` +
          '"N colder".' : ''));
}

function showDetail(text, name) {
  d3.select('#detail').text(text);
  const list = d3.select('#whole').property('hidden', !name).select('dl').html('');
  if (!name) return;
  addFacts(list, [['Name', name.whole]]);
  if (name.stored !== name.whole) addFacts(list, [['In the profile', name.stored]]);
  if (name.was) addFacts(list, [['Was', name.was.whole]]);
  if (name.became) addFacts(list, [['Became', name.became.whole]]);
}

function neighbour(frame, key, visible) {
  if (key === 'ArrowUp') return frame.parent;
  if (key === 'ArrowDown') return visible.find(({parent}) => parent === frame);
  const row = visible.filter(({depth}) => depth === frame.depth).sort((a, b) => a.x0 - b.x0);
  return row[row.indexOf(frame) + (key === 'ArrowLeft' ? -1 : 1)];
}

function makeGraph() {
  const kRow = 22;
  const frames = buildFrames();
  const [root] = frames;
  const graph = d3.select('#graph');
  const zooms = [root];  // One for each entry of the browser's history.
  let level = 0;
  let current = root;  // The one frame that Tab stops at.
  let visible = [];

  const select = (frame, takeFocus) => {
    // Runs are made anew for each drawing.
    current = visible.find((one) => one.depth === frame.depth && one.x0 === frame.x0) ??
        visible.find((one) => one === frame.parent) ?? visible[0];
    const elements = graph.selectAll('div').attr('tabindex', (one) => one === current ? 0 : -1);
    if (takeFocus) elements.filter((one) => one === current).node().focus();
    const told = frame === zooms[level] ? frame : current;
    showDetail(describeFrame(told), told.name);
  };
  const draw = () => {
    const hadFocus = graph.node().contains(document.activeElement);
    const zoom = zooms[level];
    const x = d3.scaleLinear([zoom.x0, zoom.x1], [0, graph.node().clientWidth]).clamp(true);
    const width = (frame) => x(frame.x1) - x(frame.x0);
    const sign = (name) => ({new: '+ ', gone: '− '})[name.mark] ?? '';
    visible = visibleFrames(root, zoom, x, width);
    const [top, bottom] = d3.extent(visible, ({depth}) => depth);
    graph.style('height', `${(bottom - top + 1) * kRow}px`)
        .selectAll('div').data(visible).join('div')
        .attr('class', 'frame').attr('role', 'button')
        .classed('group', ({isGroup}) => isGroup)
        .classed('match', (frame) => matchedPart(frame) > 0)
        .style('--matched', (frame) => `${100 * matchedPart(frame)}%`)
        .style('left', (frame) => `${x(frame.x0)}px`)
        .style('top', ({depth}) => `${(depth - top) * kRow}px`)
        .style('width', (frame) => `${width(frame)}px`)
        .style('background-color', frameColours())
        .attr('title', describeFrame).attr('aria-label', describeFrame)
        .text((frame) => width(frame) <= 24 ? '' :
            !frame.name ? frame.text :
            (width(frame) > 90 ? sign(frame.name) : '') + frame.name.methodFirst)
        .on('click', zoomTo).on('keydown', onKey);
    select(current, hadFocus);
  };
  function zoomTo(frame) {
    const zoom = zooms[level];
    current = frame;
    if (frame.depth !== zoom.depth || frame.x0 !== zoom.x0 || frame.x1 !== zoom.x1) {
      zooms.splice(++level, Infinity, frame);
      history.pushState(level, '');
    }
    draw();
  }
  function onKey(frame) {
    const {key, altKey} = d3.event;
    if (altKey || !/^(Enter| |Arrow.*)$/.test(key)) return;
    d3.event.preventDefault();
    key.startsWith('Arrow') ? select(neighbour(frame, key, visible) ?? frame, true) : zoomTo(frame);
  }

  history.replaceState(0, '');
  history.scrollRestoration = 'manual';
  addEventListener('popstate', ({state}) => {
    level = state < zooms.length ? state ?? 0 : 0;
    draw();
  });
  addEventListener('keydown', ({key, target}) => {
    // In the search box, Escape first clears the text.
    if (key === 'Escape' && level > 0 && !(target.id === 'search' && target.value)) history.back();
  });
  d3.select('#reset').on('click', () => zoomTo(root));
  drawGraphNotes();
  return {
    draw,
    search() {
      countMatches(frames);
      d3.select('#matches').text(query === '' ? '' : describeMatches(root));
      draw();
    },
    // Frames come widest first.
    show(name) {
      const own = frames.filter((frame) => frame.name === name);
      const frame = own.find(({depth}) => depth === 1) ?? own[0];
      if (frame) {
        zoomTo(frame);
        select(frame, true);
      } else {
        showDetail(`${name.short} has no frame on this page`, name);
      }
      d3.select('#whole').property('open', true);
      d3.select('#frames').node().scrollIntoView();
    },
  };
}
