import IMask from 'imask';

document.getElementById('root').innerHTML = '<label>Phone <input value="1"></label> <label>Price <input></label>';
const [phone, price] = document.querySelectorAll('input');
const masks = [
  IMask(phone, { mask: '+{44} (000) 000-0000', lazy: false }),
  IMask(price, { mask: Number, radix: '.', thousandsSeparator: ',' }),
];
window.state = () => masks.map((mask) => mask.unmaskedValue);
