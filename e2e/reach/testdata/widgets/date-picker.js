import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

document.getElementById('root').innerHTML = '<label>Arrival <input></label> <label>Departure <input></label>';
const [arrival, departure] = document.querySelectorAll('input');
const pickers = [flatpickr(arrival, { defaultDate: '2027-03-10' }), flatpickr(departure, { allowInput: true })];
window.state = () => pickers.map(({ selectedDates: [date] }) => date && flatpickr.formatDate(date, 'Y-m-d'));
