import { defaultKeymap } from '@codemirror/commands';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';

const view = new EditorView({
  doc: 'old line\n'.repeat(2000),
  parent: document.getElementById('root'),
  extensions: [
    keymap.of(defaultKeymap),
    lineNumbers(),
    EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
    EditorView.theme({ '&': { height: '200px' } }),
  ],
});
window.state = () => view.state.doc.toString();
