import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Tickets() {
  const pane = useRef();
  const [opened, setOpened] = useState();
  const rows = useVirtualizer({ count: 5000, getScrollElement: () => pane.current, estimateSize: () => 30 });
  window.state = () => opened;
  return (
    <div ref={pane} style={{ height: 400, overflow: 'auto' }}>
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <button
            key={index}
            type="button"
            onClick={() => setOpened(index)}
            style={{ position: 'absolute', height: 30, transform: `translateY(${start}px)` }}
          >
            Ticket {index}
          </button>
        ))}
      </div>
    </div>
  );
}

createRoot(document.getElementById('root')).render(<Tickets />);
