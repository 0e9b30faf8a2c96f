import { render } from 'preact';
import { Dashboard } from './ui/dashboard/dashboard.tsx';

render(<Dashboard />, document.body);
