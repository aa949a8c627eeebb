// Adds the swipe, the magnifiers and the copy buttons to a page that can be read without them.
'use strict';

const LOUPE = {width: 288, height: 160};
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

function add(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Decodes the one kind of PNG that report_png.c writes. Returns a function from a place to its RGBA, or to null.
async function decode(image) {
    const file = Uint8Array.from(atob(image.src.split(',')[1]), c => c.charCodeAt(0));
    const header = new DataView(file.buffer);
    const width = header.getUint32(16), height = header.getUint32(20), step = file[24] / 2, pitch = 1 + width * step;
    const inflater = new DecompressionStream('deflate');
    const packed = new Response(file.subarray(41, 41 + header.getUint32(33)));
    const rows = new Uint8Array(await new Response(packed.body.pipeThrough(inflater)).arrayBuffer());
    for (let row = 0; row < rows.length; row += pitch)
        for (let i = row + 1 + step; i < row + pitch; i++) rows[i] += rows[i - step];
    const sample = at => step === 4 ? rows[at] : rows[at] << 8 | rows[at + 1];
    const at = (x, y) => x < width && y < height ? [0, 1, 2, 3].map(c => sample(y * pitch + 1 + (x + c / 4) * step)) : null;
    return {at, scale: step === 4 ? 257 : 1};
}

function drawLoupe({canvas, image}, {x, y, zoom}) {
    const context = canvas.getContext('2d');
    const left = (LOUPE.width - zoom) >> 1, top = (LOUPE.height - zoom) >> 1;
    context.clearRect(0, 0, LOUPE.width, LOUPE.height);
    context.imageSmoothingEnabled = false;
    context.drawImage(image, left - x * zoom, top - y * zoom, image.naturalWidth * zoom, image.naturalHeight * zoom);
    for (const [colour, margin] of [['#fff', 0.5], ['#000', 1.5]]) {
        context.strokeStyle = colour;
        context.strokeRect(left - margin, top - margin, zoom + 2 * margin, zoom + 2 * margin);
    }
}

function showChannels(output, values, marked, sign) {
    output.textContent = values ? '' : 'no pixel here';
    values?.forEach((value, c) => add(output, marked?.[c] ? 'b' : 'span', {
        textContent: `${'RGBA'[c]} ${value > 0 ? sign : ''}${value}  `,
    }));
}

// The difference is actual less expected, in 16 bits if either image has them.
function showValues({expected, actual, difference}, {x, y}) {
    const a = expected?.pixels.at(x, y), b = actual?.pixels.at(x, y);
    let change = null;
    if (a && b) {
        const from = expected.pixels.scale, to = actual.pixels.scale;
        change = a.map((value, c) => (b[c] * to - value * from) / Math.min(from, to));
    }
    if (expected) showChannels(expected.output, a, change, '');
    if (actual) showChannels(actual.output, b, change, '');
    if (difference) showChannels(difference.output, change, change, '+');
}

function addSwipe(viewer, expected, actual) {
    const figure = add(viewer, 'figure', {className: 'swipe'});
    const caption = add(figure, 'figcaption', {textContent: 'swipe', title: 'Expected on the left, actual on the right'});
    const slider = add(caption, 'input', {type: 'range', value: 50, ariaLabel: caption.title});
    const stage = add(figure, 'div', {className: 'stage'});
    stage.append(expected.cloneNode());
    add(stage, 'div', {className: 'cover'}).append(actual.cloneNode());
    add(stage, 'div', {className: 'divider'});
    slider.oninput = () => stage.style.setProperty('--swipe', `${slider.value}%`);
    slider.oninput();
    return figure;
}

async function addPanel(figure) {
    const image = figure.querySelector('img');
    const panel = {image, canvas: add(figure, 'canvas', LOUPE), output: add(figure, 'output')};
    if (figure.className !== 'difference') panel.pixels = await decode(image);
    if (!image.complete) await new Promise(resolve => image.onload = resolve);
    return panel;
}

function follow(stage, cursor, move) {
    const point = event => {
        const box = stage.getBoundingClientRect();
        move((event.clientX - box.left) / box.width * cursor.width, (event.clientY - box.top) / box.height * cursor.height);
    };
    add(stage, 'div', {className: 'marker'});
    stage.tabIndex = 0;
    stage.onpointermove = event => cursor.pinned || point(event);
    stage.onclick = event => {
        cursor.pinned = !cursor.pinned;
        point(event);
    };
    stage.onkeydown = event => {
        const step = ARROWS[event.key];
        if (!step) return;
        event.preventDefault();
        move(cursor.x + step[0], cursor.y + step[1]);
    };
}

async function startViewer(viewer) {
    const [width, height] = ['--width', '--height'].map(name => +viewer.style.getPropertyValue(name));
    const cursor = {width, height, pinned: false};
    const panels = {};
    for (const figure of viewer.querySelectorAll('figure')) panels[figure.className] = await addPanel(figure);

    const {expected, actual} = panels;
    const tools = add(expected && actual ? addSwipe(viewer, expected.image, actual.image) : viewer, 'div', {className: 'tools'});
    const place = add(tools, 'output');
    const zoom = add(add(tools, 'label', {textContent: 'Zoom '}), 'input', {type: 'range', min: 1, max: 32, value: 12});
    add(tools, 'span', {textContent: 'Point at a pixel, or use the arrow keys. Click to pin it.'});

    const move = (x, y) => {
        cursor.x = Math.max(0, Math.min(width - 1, Math.floor(x)));
        cursor.y = Math.max(0, Math.min(height - 1, Math.floor(y)));
        cursor.zoom = +zoom.value;
        viewer.style.setProperty('--x', `${(cursor.x + 0.5) / width * 100}%`);
        viewer.style.setProperty('--y', `${(cursor.y + 0.5) / height * 100}%`);
        place.textContent = `x ${cursor.x}  y ${cursor.y}  \u00d7${cursor.zoom}${cursor.pinned ? '  pinned' : ''}`;
        for (const panel of Object.values(panels)) drawLoupe(panel, cursor);
        showValues(panels, cursor);
    };
    zoom.oninput = () => move(cursor.x, cursor.y);
    for (const stage of viewer.querySelectorAll('.stage')) follow(stage, cursor, move);
    move(+viewer.dataset.x, +viewer.dataset.y);
}

// Where the clipboard is out of reach, the command is left selected.
function addCopyButton(command) {
    const code = command.querySelector('code'), button = add(command, 'button', {textContent: 'Copy'});
    button.onblur = () => button.textContent = 'Copy';
    button.onclick = async () => {
        try {
            await navigator.clipboard.writeText(code.textContent);
            button.textContent = 'Copied';
        } catch {
            getSelection().selectAllChildren(code);
            button.textContent = 'Selected';
        }
    };
}

// Decoded images are large, so a viewer starts when it comes near the window.
const nearby = new IntersectionObserver(entries => {
    for (const {target, isIntersecting} of entries) {
        if (!isIntersecting) continue;
        nearby.unobserve(target);
        startViewer(target).catch(error => add(target, 'p', {className: 'note', textContent: `No zoom: ${error.message}`}));
    }
}, {rootMargin: '600px'});
document.querySelectorAll('.viewer').forEach(viewer => nearby.observe(viewer));
document.querySelectorAll('.command').forEach(addCopyButton);
