import Quill from 'quill';
import 'quill/dist/quill.snow.css';

const quill = new Quill('#root', { theme: 'snow', modules: { toolbar: ['bold'] } });
quill.setText('An old\ndraft');
quill.root.ariaLabel = 'Letter';
window.state = () => quill.getSemanticHTML().replaceAll('&nbsp;', ' ');
