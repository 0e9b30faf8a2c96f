import { render } from 'preact';
import { Panel } from './ui/panel/panel.tsx';

render(<Panel />, document.body);
