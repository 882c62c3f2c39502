<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="13adc7d1" kind="exception" delay-ms="0">
    <Message>TypeError: Argument 0 does not allow None as a value</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>button:Menu</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Menu"</Value></Property>
      <Property><Name>Twins</Name><Value>3</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:Preferences</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Preferences"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Preferences</Window>
    <Component>tab:Text_Filters</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>tab "Text Filters"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Preferences</Window>
    <Component>Text_Filters/table/cell</Component>
    <Action>drag</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell 4 of 21</Value></Property>
      <Property><Name>Item</Name><Value></Value></Property>
      <Property><Name>ItemIndex</Name><Value>3</Value></Property>
      <Property><Name>DropComponent</Name><Value>Text_Filters/table/cell</Value></Property>
      <Property><Name>DropLabel</Name><Value>cell "#.*"</Value></Property>
      <Property><Name>DropItem</Name><Value>#.*</Value></Property>
      <Property><Name>DropItemIndex</Name><Value>17</Value></Property>
    </Attributes>
  </Step>
</Testcase>
